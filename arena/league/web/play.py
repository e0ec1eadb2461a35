"""People playing in the browser."""

from fastapi import APIRouter

router = APIRouter(prefix="/play")
