from annotation.models.companies import Company
from annotation.models.documents import Document, Entry, Page, SourceFile
from annotation.models.jobs import Job, Worker
from annotation.models.projects import Membership, Project, Role, SectionType
from annotation.models.review import Draft, Lease
from annotation.models.sections import Audit, FirstReading, Revision, Section, State, Suggestion

__all__ = [
    "Audit",
    "Company",
    "Document",
    "Draft",
    "Entry",
    "FirstReading",
    "Job",
    "Lease",
    "Membership",
    "Page",
    "Project",
    "Revision",
    "Role",
    "Section",
    "SectionType",
    "SourceFile",
    "State",
    "Suggestion",
    "Worker",
]
