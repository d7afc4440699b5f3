from django.urls import include, path

urlpatterns = [
    path("", include("learning.views.saved_setups")),
]
