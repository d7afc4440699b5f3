"""The REST API. Endpoints check with the pages' forms and change things through the pages' services."""
