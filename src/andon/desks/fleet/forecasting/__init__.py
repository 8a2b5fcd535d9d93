"""What a shift will end on, judged by earlier shifts that stood as it does. Pure: no database and no clock."""
