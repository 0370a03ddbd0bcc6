from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from gaitid_service.storage.base import all_tables


def metrics_of(server):
    """Values by name, or by (name, *label values)."""
    text = server.client("auditor").get(f"{server.url}/metrics").raise_for_status().text
    return {
        (sample.name, *sample.labels.values()) if sample.labels else sample.name: sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def rows_by_table(site):
    with site.db.read() as session:
        return {
            table.name: sorted(map(repr, session.execute(select(table))))
            for table in all_tables().sorted_tables
        }
