from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from products.api.root import api
from products.views import account, browse, compare, health, quotes, reports, try_it
from products.views.staff import catalog, imports, jobs, methods, people, texts

_set_password = auth.PasswordResetConfirmView.as_view(
    template_name="account/password.html", success_url=reverse_lazy("login")
)

urlpatterns = [
    path("", browse.home, name="home"),
    path("search/", browse.results, name="search"),
    path("categories/<str:slug>/", browse.category, name="category"),
    path("products/<str:slug>/", compare.product, name="product"),
    path("products/<str:slug>/quotes/", quotes.quotes, name="quotes"),
    path("compare/", browse.pick, name="pick"),
    path("compare/<path:slugs>/", compare.compare, name="compare"),
    path("texts/<int:pk>/", quotes.text, name="text"),
    path("sitemap.xml", browse.sitemap, name="sitemap"),
    path("healthz", health.healthz, name="healthz"),
    path("login/", auth.LoginView.as_view(template_name="account/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("setup/<str:token>/", account.setup, name="setup"),
    path("password/<str:uidb64>/<str:token>/", _set_password, name="set-password"),
    path("tokens/", account.tokens, name="tokens"),
    path("try/", try_it.try_it, name="try"),
    path("api/v1/", api.urls),
    path("reports/", reports.builder, name="reports"),
    path("reports/<int:pk>/", reports.detail, name="report"),
    path("reports/<int:pk>/report.<str:extension>", reports.download, name="report-file"),
    path("staff/methods/", methods.methods, name="methods"),
    path("staff/imports/", imports.imports, name="imports"),
    path("staff/imports/<int:pk>/", imports.detail, name="import"),
    path("staff/imports/<int:pk>/rejects.csv", imports.rejects_file, name="rejects"),
    path("staff/imports/<int:pk>/undo/", imports.undo, name="undo-import"),
    path("staff/samples/remove/", imports.remove_samples, name="remove-samples"),
    path("staff/youtube/", imports.videos, name="videos"),
    path("staff/jobs/", jobs.jobs, name="jobs"),
    path("staff/jobs/<int:pk>/", jobs.detail, name="job"),
    path("staff/catalog/", catalog.overview, name="catalog"),
    path("staff/catalog/changes/<int:pk>/undo/", catalog.undo, name="undo-change"),
    path("staff/products/<str:slug>/", catalog.product, name="edit-product"),
    path("staff/categories/<str:slug>/", catalog.features, name="edit-features"),
    path("staff/votes/<int:pk>/correct/", texts.correct, name="correct"),
    path("staff/texts/<int:pk>/erase/", texts.erase, name="erase"),
    path("staff/corrections.jsonl", texts.export, name="corrections"),
    path("staff/people/", people.people, name="people"),
]
