from django.urls import include, path

urlpatterns = [
    path("", include("annotation.views.projects")),
    path("", include("annotation.views.documents")),
    path("", include("annotation.views.review")),
    path("", include("annotation.views.setup")),
    path("", include("annotation.views.exchange")),
    path("", include("annotation.views.datasets")),
    path("", include("annotation.views.companies")),
    path("", include("annotation.views.currencies")),
]
