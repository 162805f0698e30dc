"""The learners that the app runs on a stream. Not part of the public interface."""
