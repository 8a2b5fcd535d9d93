"""Mail by SMTP, IMAP and mbox."""
