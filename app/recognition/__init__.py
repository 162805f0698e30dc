"""From frames to names: tracking, naming, visits, enrolment and corrections."""
