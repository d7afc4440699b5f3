from django.dispatch import Signal

# Sent with `section_type` when it has new sections or enough corrections. This app knows nothing of rounds.
round_due = Signal()
