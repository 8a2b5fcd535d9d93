"""The sales desk: no lead forgotten, and no mail sent twice or unapproved."""
