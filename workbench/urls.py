from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, reverse_lazy
from django.views.i18n import set_language

from workbench import accounts, health, people, tokens, transfer

choose_password = auth.PasswordResetConfirmView.as_view(
    token_generator=accounts.ANY_LINK,
    post_reset_login=True,
    post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
    success_url=reverse_lazy("home"),
)

urlpatterns = [
    path("accounts/login/", auth.LoginView.as_view(), name="login"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path("accounts/password/", auth.PasswordChangeView.as_view(success_url=reverse_lazy("home")), name="password"),
    path("accounts/password/<uidb64>/<token>/", choose_password, name="choose-password"),
    path("accounts/language/", login_not_required(set_language), name="set_language"),
    path("accounts/tokens/", tokens.tokens, name="tokens"),
    path("accounts/tokens/<int:pk>/revoke/", tokens.revoke, name="revoke-token"),
    path("api/", include("workbench.api.urls")),
    path("projects/<int:pk>/people/", people.people, name="people"),
    path("members/<int:pk>/remove/", people.remove_member, name="remove-member"),
    path("members/<int:pk>/password-link/", people.new_password_link, name="password-link"),
    path("projects/<int:pk>/archive/", transfer.archive, name="archive"),
    path("projects/<int:pk>/archive.zip", transfer.download_archive, name="archive-file"),
    path("projects/import/", transfer.import_project, name="import-project"),
    path("projects/import/<int:pk>/", transfer.arrival, name="arrival"),
    path("health/", health.health, name="health"),
    path("", include("learning.urls")),
    path("", include("annotation.urls")),
]
