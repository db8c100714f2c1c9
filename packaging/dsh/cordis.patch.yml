- insert:
    - id: deskhand
      name: dsh-deskhand
