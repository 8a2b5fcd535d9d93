name: fake_platform
description: A chat platform that reads messages from a folder and writes the replies to a file.
