"""What the public API takes and gives. These docstrings and descriptions appear in /openapi.json."""

from pydantic import BaseModel, Field

from app.visits.results import Reason


class Problem(BaseModel):
    detail: str = Field(description="The cause and the cure, for a person to read. The wording may change.")
    code: str | None = Field(None, description="Names the kind of problem, where a program can do something about it.")


class Naming(BaseModel):
    name: str = Field(examples=["Ann"])


class Person(BaseModel):
    id: int = Field(description="Stays through a rename, and is never given to anybody else.")
    name: str
    references: int = Field(description="How many photos and confirmed faces stand for the person.")


class Enrolment(Person):
    added: bool = Field(description="False if the person had every one of these very photos already.")
    resembles: str | None = Field(description="Somebody else whom the face closely matches.")


class Face(BaseModel):
    box: list[int] = Field(min_length=4, max_length=4, description="x, y, width and height in the upright photo.")
    name: str | None
    confidence: float = Field(description="The best person's score minus the runner-up's.")
    suggestion: str | None = Field(description="Who a face with no name probably is.")
    reason: Reason | None = Field(description="Why the face has no name.")


class Recognition(BaseModel):
    faces: list[Face]


class Health(BaseModel):
    fps: float = Field(description="Frames a second lately, over all sources.")
    frame_age: float | None = Field(description="Seconds since the newest frame came in; null before the first.")
    saving: bool = Field(description="Whether visits and strangers reach the store.")
