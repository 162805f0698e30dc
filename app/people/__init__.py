"""What a user can do to people: enrol, answer, undo, merge and forget. `roster.Roster` is the front."""
