"""What a user can do to people: enrol, correct, undo, merge and forget. `roster.Roster` is the front."""
