"""A refit leaves live frames neither a busy thread to compete with nor anything to build."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
from structlog.testing import capture_logs

from gaitid_core import tiers
from gaitid_core.bayes.spaces import Spaces
from gaitid_core.joints import OPTIONAL_JOINTS
from gaitid_core.measuring import measure
from gaitid_core.results import Method
from gaitid_core.tiers import Tier
from gaitid_service.gallery import background
from gaitid_service.gallery.background import Background
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.gallery.models import forget_models
from tests.support.enrolling import enroll_walker, walk_of
from tests.support.server import running_server, wait_until
from tests.support.streaming import raw_sensor

METHODS = (Method.BAYESIAN, Method.CROSS_CONTEXT)


@contextmanager
def streaming(server, sensors):
    with ExitStack() as stack:
        for number in range(sensors):
            stack.enter_context(raw_sensor(server, f"door {number}")).begin()
        wait_until(lambda: server.site.part(Background).streams == sensors)
        yield


def busy():
    work = Background(None)
    work.streams = background.FEW_STREAMS + 1
    return work


@pytest.mark.parametrize("sensors", [1, background.FEW_STREAMS + 1])
def test_a_new_gallery_is_warm_and_scores_as_one_fitted_in_quiet(tmp_path, monkeypatch, sensors):
    whole, lean = walk_of(1, seed=9), walk_of(1, seed=9)
    lean.rows["states"][:, list(OPTIONAL_JOINTS)] = lean.rows["joints"][:, list(OPTIONAL_JOINTS)] = 0
    probes, in_children = [measure(whole), measure(lean)], []

    def ranks():
        return [holder.current.rank(probe, method) for probe in probes for method in METHODS]

    def call_in_child(function, *arguments, call=background.call_in_child):
        result = call(function, *arguments)
        in_children.append(result)
        return result

    monkeypatch.setattr(background, "call_in_child", call_in_child)
    with running_server(tmp_path, refit_delay_seconds=3600) as server:
        holder = server.site.part(GalleryHolder)
        for walker in (1, 2, 3):
            enroll_walker(server.api, walker)
        server.api.post("/model/fit").raise_for_status()
        in_quiet = ranks()
        with streaming(server, sensors):
            with server.site.db.write() as session:
                forget_models(server.site, session)
            assert server.api.post("/model/fit").json()["version"] == 2
        assert len(in_children) == (0 if sensors == 1 else 2)
        monkeypatch.delattr(Spaces, "_build")
        monkeypatch.delattr(Tier, "_block")
        monkeypatch.delattr(tiers, "PaperIndex")
        assert ranks() == in_quiet


def test_the_child_has_a_lower_priority():
    assert busy().call(os.nice, 0) > os.nice(0)


def test_the_work_of_a_child_that_fails_is_done_in_the_thread(monkeypatch):
    with capture_logs() as logs:
        with pytest.raises(ValueError, match="invalid literal"):
            busy().call(int, "many")
        monkeypatch.setattr(sys, "executable", "/bin/false")
        assert busy().call(len, bytes(1 << 20)) == 1 << 20
    assert [each["log_level"] for each in logs] == ["warning"] * 2


def test_the_child_dies_with_a_parent_that_is_killed(tmp_path):
    begun = tmp_path / "begun"
    work = f"open({str(begun)!r}, 'w')\nwhile True: pass"
    script = f"from gaitid_service.gallery.child import call_in_child; call_in_child(exec, {work!r})"
    with subprocess.Popen([sys.executable, "-c", script]) as parent:
        try:
            wait_until(begun.exists)
            (child,) = psutil.Process(parent.pid).children()
        finally:
            parent.kill()

    def gone():
        with suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    try:
        wait_until(gone)
    finally:
        with suppress(psutil.NoSuchProcess):
            child.kill()
