"""A Tk board with no tree. It prints each click, drop, and press that it sees by polling."""

import tkinter

root = tkinter.Tk()
root.title("Board")
canvas = tkinter.Canvas(root, width=600, height=300, background="white")
canvas.pack()
for x, word in [(100, "Parcel"), (500, "Harbour")]:
    canvas.create_text(x, 150, text=word, font=("DejaVu Sans", 16))
state = {"down": False, "seen": False, "start": 0}


def say(line):
    print(line, flush=True)


def press(event, kind):
    state.update(down=True, start=event.x)
    say(kind + (" with shift" if event.state & 1 else ""))


def release(event):
    state["down"] = False
    if abs(event.x - state["start"]) > 5:
        say(f"dropped at {round(event.x, -2)}")


def poll():
    if state["down"] and not state["seen"]:
        say("polled")
    state["seen"] = state["down"]
    root.after(16, poll)


canvas.bind("<ButtonPress-1>", lambda event: press(event, "click"))
canvas.bind("<Double-ButtonPress-1>", lambda event: press(event, "double"))
canvas.bind("<ButtonRelease-1>", release)
poll()
root.mainloop()
