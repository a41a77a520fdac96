# The tools that the MCP project's conformance runner expects to find.
specVersion: 1
server: { name: official, version: 1.0.0, http: {} }

types:
  address: { street?: string, city?: string }

tools:
  test_simple_text: { description: Return text., handler: ./text.ts, needs: [] }
  test_image_content: { description: Return an image., handler: ./image.ts, needs: [] }
  test_audio_content: { description: Return audio., handler: ./audio.ts, needs: [] }
  test_embedded_resource: { description: Return a resource., handler: ./resource.ts, needs: [] }
  test_multiple_content_types: { description: Return several kinds of content., handler: ./mixed.ts, needs: [] }
  test_error_handling: { description: Fail., handler: ./fail.ts, needs: [] }
  test_logging_tool: { description: Return text and send no log message., handler: ./text.ts, needs: [] }
  json_schema_2020_12_tool:
    description: Take an object within an object.
    handler: ./text.ts
    needs: []
    input: { name?: string, address?: address }

permissions:
  roles: { runner: {} }
  defaultRole: runner
  rateLimit: { calls: 10000, per: 1m }
