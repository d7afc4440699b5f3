import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Borrowed",
            fields=[
                (
                    "type",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.sectiontype",
                    ),
                ),
                ("data", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="EngineChoice",
            fields=[
                (
                    "type",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.sectiontype",
                    ),
                ),
                ("encoder", models.CharField(blank=True, max_length=300)),
                ("comparison", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("file", models.FileField(max_length=300, upload_to="")),
                ("trained_on", models.PositiveIntegerField(default=0)),
                ("signature", models.CharField(blank=True, max_length=64)),
                ("engine", models.CharField(default="crf", max_length=20)),
                ("network", models.BigIntegerField(null=True)),
                ("may_accept", models.BooleanField(default=False)),
                ("scores", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                ("in_use", models.BooleanField(default=False)),
                ("held", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="annotation.sectiontype",
                    ),
                ),
            ],
            options={
                "ordering": ["type_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="NeuralModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("engine", models.CharField(max_length=20)),
                ("encoder", models.CharField(blank=True, max_length=300)),
                ("file", models.FileField(max_length=300, upload_to="")),
                ("labels", models.JSONField()),
                ("evidence", models.TextField()),
                ("scores", models.JSONField()),
                ("trained_on", models.PositiveIntegerField()),
                ("seconds", models.FloatField()),
                ("readings", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="networks",
                        to="annotation.sectiontype",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("trained", "Learned from the verified sections."),
                            (
                                "starter",
                                "Nothing is verified yet: suggestions come from the starter, and none is accepted.",
                            ),
                            ("unchanged", "No new corrections: the model in use scored the sections again."),
                            ("worse", "The new model was clearly worse, so the previous one stays in use."),
                            ("held", "An admin chose the model in use, so it stays."),
                            ("untrained", "No verified section has a tag yet, so there was nothing to learn from."),
                        ],
                        max_length=10,
                    ),
                ),
                ("accept_at", models.FloatField()),
                ("verified", models.PositiveIntegerField()),
                ("expected_right", models.FloatField(null=True)),
                ("counts", models.JSONField(default=dict)),
                ("seconds", models.FloatField()),
                ("finished", models.DateTimeField(auto_now_add=True)),
                (
                    "type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="annotation.sectiontype"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="learning.modelversion",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="StoredScores",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=16)),
                ("data", models.BinaryField()),
                (
                    "network",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stored", to="learning.neuralmodel"
                    ),
                ),
                (
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.section"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(fields=("type", "number"), name="one_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("in_use", True)), fields=("type",), name="one_version_in_use"
            ),
        ),
        migrations.AddIndex(
            model_name="storedscores",
            index=models.Index(fields=["network", "fingerprint"], name="scores_by_text"),
        ),
        migrations.AddConstraint(
            model_name="storedscores",
            constraint=models.UniqueConstraint(fields=("network", "section"), name="one_reading_per_section"),
        ),
    ]
