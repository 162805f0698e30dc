"""python -m app.webcam"""

from app.commands.process import run

if __name__ == "__main__":
    run("webcam")
