"""Trigram indexes for annotation.services.search.

SQLite drops a table's triggers when a migration rebuilds it: one that alters SearchText must make them again.
"""

from typing import Any

from django.db import migrations

ADD = "INSERT INTO annotation_trigrams (rowid, folded) VALUES (new.section_id, new.folded);"
REMOVE = "INSERT INTO annotation_trigrams (annotation_trigrams, rowid, folded) VALUES ('delete', old.section_id, old.folded);"
STATEMENTS = {
    "sqlite": [
        # Without positions the index is built twice as fast; the few false candidates are then compared in full.
        "CREATE VIRTUAL TABLE annotation_trigrams USING fts5(folded, content=annotation_searchtext, content_rowid=section_id, tokenize='trigram case_sensitive 1', detail=none, columnsize=0)",
        f"CREATE TRIGGER trigrams_added AFTER INSERT ON annotation_searchtext BEGIN {ADD} END",
        f"CREATE TRIGGER trigrams_changed AFTER UPDATE ON annotation_searchtext BEGIN {REMOVE} {ADD} END",
        f"CREATE TRIGGER trigrams_removed AFTER DELETE ON annotation_searchtext BEGIN {REMOVE} END",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        "CREATE INDEX annotation_trigrams ON annotation_searchtext USING gin (folded gin_trgm_ops)",
    ],
}


def create(apps: Any, editor: Any) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]
    operations = [migrations.RunPython(create)]
