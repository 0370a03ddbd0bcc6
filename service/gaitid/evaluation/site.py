"""A site's own enrollments as a data set."""

import time
from collections import Counter

from gaitid.evaluation.data import Clip, DataSet
from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit_read
from gaitid_service.context import SiteContext
from gaitid_service.gallery.loading import all_walks, is_active, load_enrolled
from gaitid_service.people.directory import Directory


def load_site(site: SiteContext, actor: Actor) -> DataSet:
    """Each enrollment counts as one walk. The service may be running."""
    names = {entry.id: entry.details.name for entry in site.part(Directory).by_name()}
    with site.db.read() as session:
        enrolled = all_walks(load_enrolled(site, session, is_active(time.time())))
    audit_read(site, actor, "gallery.evaluate", enrollments=len(enrolled))
    namesakes = Counter(names.values())
    labels = {key: name if namesakes[name] == 1 else f"{name} ({key})" for key, name in names.items()}
    clips = [Clip(labels.get(one.person_id, one.person_id), one.id, one.walk) for one in enrolled]
    note = (
        "Each enrollment counts as its own walk, and walks that the service refused are not counted. "
        "Enrollments made on one day agree better than everyday passes will."
    )
    return DataSet("this site's enrollments", clips, notes=[note])
