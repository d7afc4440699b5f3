from django.urls import include, path

urlpatterns = [
    path("", include("learning.views.dashboard")),
    path("", include("learning.views.versions")),
    path("", include("learning.views.engines")),
    path("", include("learning.views.redecode")),
    path("", include("learning.views.saved_setups")),
]
