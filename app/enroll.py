"""python -m app.enroll"""

from app.commands.process import run

if __name__ == "__main__":
    run("enroll")
