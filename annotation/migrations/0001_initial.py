import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import annotation.models.planning


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Company",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("spellings", models.TextField(blank=True)),
                ("disagreements", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Section",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.FloatField()),
                ("page", models.PositiveIntegerField(null=True)),
                ("page_number", models.CharField(blank=True, max_length=40)),
                ("start", models.BigIntegerField(null=True)),
                ("end", models.BigIntegerField(null=True)),
                ("cut_by_hand", models.BooleanField(default=False)),
                ("moved_by_hand", models.BooleanField(default=False)),
                ("retired", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("queued", "Queued"),
                            ("waiting", "Waiting"),
                            ("accepted", "Accepted"),
                            ("verified", "Verified"),
                            ("flagged", "Flagged"),
                            ("excluded", "Excluded"),
                        ],
                        default="new",
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                ("rank", models.FloatField(null=True)),
                ("reason", models.CharField(blank=True, max_length=30)),
                ("confidence", models.FloatField(null=True)),
                ("labels", models.TextField(blank=True)),
                ("failed", models.TextField(blank=True)),
                ("external_id", models.TextField(blank=True)),
                ("extra", models.JSONField(blank=True, default=dict)),
                ("doubtful", models.JSONField(blank=True, default=list)),
                ("heading", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("preset", models.CharField(max_length=50)),
                ("rules", models.JSONField(default=dict)),
                ("currencies", models.JSONField(blank=True, default=list)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("data", models.TextField()),
                ("version", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("queued", "Queued"),
                            ("waiting", "Waiting"),
                            ("accepted", "Accepted"),
                            ("verified", "Verified"),
                            ("flagged", "Flagged"),
                            ("excluded", "Excluded"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("review", "Reviewed"),
                            ("restore", "Restored"),
                            ("settled", "Settled"),
                            ("import", "Imported"),
                            ("inherited", "Inherited"),
                        ],
                        default="review",
                        max_length=10,
                    ),
                ),
                ("author_name", models.CharField(blank=True, max_length=150)),
                ("reason", models.CharField(blank=True, max_length=30)),
                ("note", models.TextField(blank=True)),
                ("box_data", models.TextField(default="[]")),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("queue", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("heartbeat", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=300, verbose_name="title")),
                (
                    "year",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1600),
                            django.core.validators.MaxValueValidator(2200),
                        ],
                        verbose_name="edition year",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("fr", "Français"),
                            ("de", "Deutsch"),
                            ("de-fraktur", "Deutsch (Fraktur)"),
                            ("en", "English"),
                            ("zh", "中文"),
                        ],
                        max_length=20,
                        verbose_name="language",
                    ),
                ),
                (
                    "fresh_ocr",
                    models.BooleanField(
                        default=False, verbose_name="read scanned PDFs afresh, even where they carry text"
                    ),
                ),
                ("problems", models.JSONField(blank=True, default=list)),
                ("held", models.JSONField(blank=True, default=list)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "added_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="documents", to="annotation.project"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.FloatField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("company", "Company"),
                            ("alias", "Cross-reference"),
                            ("unassigned", "Unassigned text"),
                        ],
                        default="company",
                        max_length=12,
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("name_as_read", models.TextField(blank=True)),
                ("details", models.JSONField(blank=True, default=dict)),
                ("page", models.PositiveIntegerField(blank=True, null=True)),
                ("page_number", models.CharField(blank=True, max_length=40)),
                ("retired", models.BooleanField(default=False)),
                (
                    "company",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="entries",
                        to="annotation.company",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="annotation.document",
                    ),
                ),
            ],
            options={
                "ordering": ["document_id", "position"],
            },
        ),
        migrations.AddField(
            model_name="company",
            name="origin",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="own_company",
                to="annotation.entry",
            ),
        ),
        migrations.CreateModel(
            name="FirstReading",
            fields=[
                (
                    "section",
                    annotation.models.planning.RowKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="first_reading",
                        serialize=False,
                        to="annotation.section",
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("box_data", models.TextField(default="[]")),
            ],
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                (
                    "section",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="lease",
                        serialize=False,
                        to="annotation.section",
                    ),
                ),
                ("expires", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "section",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="pair",
                        serialize=False,
                        to="annotation.section",
                    ),
                ),
                ("settled", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="SearchText",
            fields=[
                (
                    "section",
                    annotation.models.planning.RowKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="search_text",
                        serialize=False,
                        to="annotation.section",
                    ),
                ),
                ("folded", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="section",
            name="document",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sections",
                to="annotation.document",
            ),
        ),
        migrations.AddField(
            model_name="section",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="sections", to="annotation.entry"
            ),
        ),
        migrations.AddField(
            model_name="section",
            name="predecessors",
            field=models.ManyToManyField(related_name="successors", to="annotation.section"),
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("index", models.PositiveIntegerField()),
                ("name", models.TextField()),
                ("source", models.JSONField()),
                ("read", models.BooleanField(default=False)),
                ("taken_by", models.BigIntegerField(blank=True, null=True)),
                ("error", models.TextField(blank=True)),
                ("number", models.CharField(blank=True, max_length=40)),
                ("width", models.PositiveIntegerField(default=0)),
                ("height", models.PositiveIntegerField(default=0)),
                ("image", models.FileField(blank=True, upload_to="")),
                ("data", models.TextField(blank=True)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pages", to="annotation.document"
                    ),
                ),
            ],
            options={
                "ordering": ["document_id", "index"],
            },
        ),
        migrations.AddField(
            model_name="section",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sections",
                to="annotation.project",
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Viewer"), (2, "Historian"), (3, "Admin")], verbose_name="role"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="annotation.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("likeness", models.FloatField(default=0)),
                ("clear", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[("proposed", "Proposed"), ("confirmed", "Confirmed"), ("refused", "Refused")],
                        default="proposed",
                        max_length=10,
                    ),
                ),
                ("decided_by", models.CharField(blank=True, max_length=150)),
                (
                    "earlier",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.entry",
                    ),
                ),
                (
                    "later",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.entry"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="matches", to="annotation.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(db_index=True, max_length=100)),
                ("queue", models.CharField(max_length=20)),
                ("function", models.CharField(max_length=200)),
                ("arguments", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting to start"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("dispatched", models.DateTimeField(auto_now_add=True)),
                ("heartbeat", models.DateTimeField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("selection", models.JSONField()),
                ("author_name", models.CharField(max_length=150)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("summary", models.JSONField(default=dict)),
                ("files", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="datasets", to="annotation.project"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="company",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="companies", to="annotation.project"
            ),
        ),
        migrations.AddField(
            model_name="section",
            name="revision",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.revision"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="section",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="revisions",
                to="annotation.section",
            ),
        ),
        migrations.CreateModel(
            name="SectionType",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.SlugField(max_length=60)),
                ("title", models.CharField(max_length=100, verbose_name="title")),
                ("labels", models.JSONField(blank=True, default=list)),
                ("shapes", models.JSONField(blank=True, default=list)),
                ("starter", models.CharField(blank=True, max_length=50)),
                ("engine", models.CharField(default="crf", max_length=20)),
                (
                    "accept_at",
                    models.FloatField(
                        default=0.9,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="accept from this confidence",
                    ),
                ),
                (
                    "queue_below",
                    models.FloatField(
                        default=0.5,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="queue under this confidence",
                    ),
                ),
                ("round_every", models.PositiveIntegerField(default=3, verbose_name="corrections between rounds")),
                (
                    "audit_share",
                    models.FloatField(
                        default=0.03,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="share of accepted sections to audit",
                    ),
                ),
                (
                    "double_share",
                    models.FloatField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="share of sections for two people",
                    ),
                ),
                (
                    "train_on_accepted",
                    models.BooleanField(default=False, verbose_name="also learn from accepted sections"),
                ),
                (
                    "linker",
                    models.CharField(
                        choices=[
                            ("link-tag", "As learned from corrections"),
                            ("minimum-distance", "By nearness in the text"),
                        ],
                        default="link-tag",
                        max_length=20,
                        verbose_name="join tags into records",
                    ),
                ),
                ("corrections_since_round", models.PositiveIntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="types", to="annotation.project"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="section",
            name="type",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sections",
                to="annotation.sectiontype",
            ),
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("file", models.FileField(max_length=500, upload_to="")),
                ("choices", models.JSONField(default=dict)),
                ("preview", models.JSONField(null=True)),
                ("result", models.JSONField(null=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "added_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="annotation.project"
                    ),
                ),
                (
                    "values_for",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.sectiontype",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Skip",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("expires", models.DateTimeField()),
                (
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.section"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SourceFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("file", models.FileField(max_length=500, upload_to="")),
                ("checksum", models.CharField(db_index=True, max_length=64)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="annotation.document"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("data", models.TextField()),
                ("model", models.CharField(max_length=80)),
                (
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="suggestions", to="annotation.section"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="section",
            name="suggestion",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name="+", to="annotation.suggestion"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="suggestion",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.suggestion"
            ),
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("data", models.TextField()),
                ("based_on", models.PositiveIntegerField()),
                ("updated", models.DateTimeField(auto_now=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="drafts", to="annotation.section"
                    ),
                ),
                (
                    "suggestion",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.suggestion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Audit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("right", models.BooleanField(null=True)),
                (
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="audits", to="annotation.section"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.revision",
                    ),
                ),
                (
                    "suggestion",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.suggestion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="what it is for")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_used", models.DateField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["document", "position"], name="annotation__documen_fa45a1_idx"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["company", "kind", "retired"], name="annotation__company_50166a_idx"),
        ),
        migrations.AddField(
            model_name="lease",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="first",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.revision"
            ),
        ),
        migrations.AddField(
            model_name="pair",
            name="second",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="page",
            constraint=models.UniqueConstraint(fields=("document", "index"), name="one_page_per_place"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_role_per_project"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["project", "clear", "-likeness"], name="annotation__project_ffce07_idx"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(fields=("earlier", "later"), name="one_match_per_pair"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["pending", "running"])),
                fields=("key", "state"),
                name="one_job_per_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="dataset",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_dataset_per_name"),
        ),
        migrations.AddIndex(
            model_name="company",
            index=models.Index(fields=["project", "spellings"], name="annotation__project_fb4098_idx"),
        ),
        migrations.AddIndex(
            model_name="company",
            index=models.Index(fields=["project", "disagreements"], name="annotation__project_3df876_idx"),
        ),
        migrations.AddConstraint(
            model_name="sectiontype",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="one_type_per_key"),
        ),
        migrations.AddConstraint(
            model_name="sectiontype",
            constraint=models.CheckConstraint(
                condition=models.Q(("queue_below__lte", models.F("accept_at"))),
                name="thresholds_in_order",
                violation_error_message="The threshold for queueing cannot be above the one for accepting.",
            ),
        ),
        migrations.AddConstraint(
            model_name="skip",
            constraint=models.UniqueConstraint(fields=("section", "user"), name="one_skip_per_person"),
        ),
        migrations.AddIndex(
            model_name="section",
            index=models.Index(
                fields=["document", "position", "retired", "type", "state", "confidence", "author", "failed", "labels"],
                name="sections_as_printed",
            ),
        ),
        migrations.AddIndex(
            model_name="section",
            index=models.Index(fields=["document", "start"], name="annotation__documen_8bc3cd_idx"),
        ),
        migrations.AddIndex(
            model_name="section",
            index=models.Index(
                fields=["project", "document", "type", "state", "retired", "reason"],
                name="annotation__project_c521e9_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="section",
            index=models.Index(
                fields=["type", "state", "confidence", "retired", "failed"], name="annotation__type_id_4666e8_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="section",
            index=models.Index(
                condition=models.Q(("rank__isnull", False), ("retired", False)),
                fields=["project", "rank"],
                name="queue_of_project",
            ),
        ),
        migrations.AddIndex(
            model_name="section",
            index=models.Index(
                condition=models.Q(("rank__isnull", False), ("retired", False)),
                fields=["type", "rank"],
                name="queue_of_type",
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("section", "version"), name="one_revision_per_version"),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(fields=("section", "user"), name="one_draft_per_person"),
        ),
    ]
