"""What people read: feedback, the report, the marking page and the quiz."""
