"""A Tk window, which has no accessibility tree. Its title is what the form held when it was last sent."""
import tkinter
from tkinter import ttk

root = tkinter.Tk()
root.title('Orders')
ttk.Style().configure('.', font=('DejaVu Sans', 11))
fields = []
for row, label in enumerate(['Customer:', 'Street:', 'City:']):
    ttk.Label(root, text=label).grid(row=row, column=0, padx=8, pady=6, sticky='w')
    fields.append(ttk.Entry(root, font=('DejaVu Sans', 11), width=24))
    fields[-1].grid(row=row, column=1, padx=8)
for row, cells in enumerate([('Lamp', '12.50'), ('Chair', '48.75')], start=3):
    for column, text in enumerate(cells):
        ttk.Label(root, text=text).grid(row=row, column=column, pady=6)
send = ttk.Button(root, text='Submit', command=lambda: root.title('|'.join(field.get() for field in fields)))
send.grid(row=5, column=1, pady=6)
root.mainloop()
