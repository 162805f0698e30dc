"""What only the page needs, a file for each of its views. All of it is free to change."""

from fastapi import APIRouter

from app.web.internal import history, live, people, review, why

router = APIRouter(prefix="/internal")
for view in live, review, people, why, history:
    router.include_router(view.router)
