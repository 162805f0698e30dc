"""What only the page needs, a file for each of its views. All of it is free to change."""

from fastapi import APIRouter

from app.web.internal import actions, history, library, live, people, photos, recordings, review, settings, why

router = APIRouter(prefix="/internal")
for view in live, review, people, photos, why, history, library, recordings, actions, settings:
    router.include_router(view.router)
