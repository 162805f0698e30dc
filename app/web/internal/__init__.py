"""What only the page needs, a file for each of its views. All of it is free to change."""

from fastapi import APIRouter

from app.web.internal import actions, history, live, people, photos, review, settings, why

router = APIRouter(prefix="/internal")
for view in live, review, people, photos, why, history, actions, settings:
    router.include_router(view.router)
