"""From passages to an answer: statements, readers and drafts."""
