from django.urls import include, path

urlpatterns = [
    path("", include("annotation.views.projects")),
    path("", include("annotation.views.documents")),
    path("", include("annotation.views.review")),
    path("", include("annotation.views.sections")),
    path("", include("annotation.views.entries")),
    path("", include("annotation.views.pages")),
    path("", include("annotation.views.tagsets")),
    path("", include("annotation.views.doubles")),
    path("", include("annotation.views.setup")),
    path("", include("annotation.views.exchange")),
    path("", include("annotation.views.datasets")),
    path("", include("annotation.views.companies")),
    path("", include("annotation.views.currencies")),
]
