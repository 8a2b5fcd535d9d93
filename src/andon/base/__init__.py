"""What has no business rules: tables, time, money, messages, operations and errors."""
