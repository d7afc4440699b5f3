from workbench.api import (
    archives,
    companies,
    datasets,
    documents,
    doubles,
    engines,
    exchange,
    jobs,
    learning,
    projects,
    review,
    sections,
    setup,
    tagsets,
)

# In the order of the work.
MODULES = (
    projects,
    jobs,
    documents,
    setup,
    tagsets,
    sections,
    review,
    doubles,
    learning,
    engines,
    companies,
    datasets,
    exchange,
    archives,
)
TOPICS = [module.route for module in MODULES]
