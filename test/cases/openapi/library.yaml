openapi: 3.0.3
info:
  title: Town Library
  version: 1.10
  description: |
    Lends **books**. See [the rules](https://library.example/rules).
    Café hours apply.
servers:
  - url: https://{branch}.library.example/v1
    variables: { branch: { default: main } }
security:
  - card: []
paths:
  /books:
    get:
      operationId: listBooks
      tags: [Books]
      summary: List books
      parameters:
        - { name: genre, in: query, explode: false, schema: { type: array, items: { type: string, enum: [crime, verse] } } }
        - { name: "page[size]", in: query, schema: { type: integer, minimum: 1, maximum: 50, default: 20 } }
        - { name: X-Trace, in: header, schema: { type: string } }
        - { name: X-Card, in: header, schema: { type: string } }
        - { name: Host, in: header, schema: { type: string } }
        - { name: theme, in: cookie, schema: { type: string } }
      responses:
        200:
          description: The books.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Book" } }
    post:
      operationId: addBook
      tags: [Books]
      summary: Add a book
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Book" }
      responses:
        201: { $ref: "#/components/responses/Book" }
  /books/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
    patch:
      operationId: changeBook
      tags: [Books]
      requestBody:
        content:
          application/json:
            schema:
              properties:
                id: { type: string, description: A new shelf mark. }
                note: { type: string, nullable: true, description: Send null to clear it. }
                lent: { type: boolean, default: false }
      responses:
        200: { $ref: "#/components/responses/Book" }
        204: { description: Nothing changed. }
    delete:
      tags: [Books]
      deprecated: true
      responses:
        204: { description: Gone. }
  /books/{id}/cover:
    put:
      operationId: setCover
      tags: [Books]
      requestBody:
        content:
          image/png: {}
      responses:
        204: { description: Set. }
  /members/{name}/wishes:
    put:
      operationId: setWishes
      tags: [Member care]
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: array, items: { type: string } }
      responses:
        204: { description: Set. }
components:
  securitySchemes:
    card: { type: apiKey, in: header, name: X-Card }
  responses:
    Book:
      description: The book.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Book" }
  schemas:
    Author:
      type: object
      required: [name]
      properties:
        name: { type: string, maxLength: 80 }
    Book:
      type: object
      required: [id, title]
      properties:
        id: { type: integer, readOnly: true }
        title: { type: string }
        genre: { type: string, enum: [crime, verse] }
        published: { type: string, format: date, example: 2020-02-29 }
        author: { $ref: "#/components/schemas/Author" }
        sequel: { $ref: "#/components/schemas/Book" }
