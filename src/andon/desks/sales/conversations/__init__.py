"""What customers, bots and staff have said, in chats and by mail."""
