from annotation.models.companies import Company, Match
from annotation.models.datasets import Dataset
from annotation.models.documents import Document, Entry, Page, SourceFile
from annotation.models.doubles import Pair
from annotation.models.imports import Import
from annotation.models.jobs import Job, Worker
from annotation.models.projects import Membership, Project, Role, SectionType
from annotation.models.review import Draft, Lease, Skip
from annotation.models.search import SearchText
from annotation.models.sections import Audit, FirstReading, Revision, Section, State, Suggestion
from annotation.models.tokens import Token

__all__ = [
    "Audit",
    "Company",
    "Dataset",
    "Document",
    "Draft",
    "Entry",
    "FirstReading",
    "Import",
    "Job",
    "Lease",
    "Match",
    "Membership",
    "Page",
    "Pair",
    "Project",
    "Revision",
    "Role",
    "SearchText",
    "Section",
    "SectionType",
    "Skip",
    "SourceFile",
    "State",
    "Suggestion",
    "Token",
    "Worker",
]
