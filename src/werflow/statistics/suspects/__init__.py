"""Sessions where the data is a likelier culprit than any recogniser. They are flagged, never dropped."""
