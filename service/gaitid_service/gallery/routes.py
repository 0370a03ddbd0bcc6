from fastapi import APIRouter

from gaitid_core.results import Method
from gaitid_service.access.rules import Operator, Reader
from gaitid_service.dependencies import Site
from gaitid_service.gallery.identifying import identify_recording
from gaitid_service.gallery.refitting import model_state, refit
from gaitid_service.gallery.schemas import Identification, ModelState
from gaitid_service.uploads import IN_TURN, Upload, read_upload

router = APIRouter(tags=["identifying"])


@router.post("/identify", dependencies=[IN_TURN])
def identify_upload(site: Site, who: Operator, file: Upload, method: Method | None = None) -> Identification:
    """Names each pass in a recording, without storing it. Times are the file's own seconds."""
    return identify_recording(site, who, read_upload(site, file), method or site.settings.method)


@router.get("/model")
def get_model(site: Site, _: Reader) -> ModelState:
    """The model in force, and the settings that govern decisions."""
    return model_state(site)


@router.post("/model/fit")
def fit_model_now(site: Site, who: Operator) -> ModelState:
    """Returns once the model fits the present gallery. This also happens by itself after changes."""
    refit(site, who)
    return model_state(site)
