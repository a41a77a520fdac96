# The tools, resources and prompts that the MCP project's conformance runner expects to find.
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
  test_tool_with_progress: { description: Tell of progress., handler: ./progress.ts, needs: [] }
  test_streaming_elicitation: { description: Ask for a name., handler: ./ask-name.ts, needs: [] }
  test_input_required_result_elicitation: { description: Ask for a name., handler: ./ask-name.ts, needs: [] }
  json_schema_2020_12_tool:
    description: Take an object within an object.
    handler: ./text.ts
    needs: []
    input: { name?: string, address?: address }
  echo_id: { description: Return the id., handler: ./echo.ts, needs: [], input: { id: string }, output: { id: string } }
  test_input_required_result_request_state: { description: Ask for a yes., handler: ./ask-yes.ts, needs: [] }
  test_input_required_result_tampered_state: { description: Ask for a yes., handler: ./ask-yes.ts, needs: [] }
  test_input_required_result_multi_round: { description: Ask twice., handler: ./ask-twice.ts, needs: [] }

resources:
  text: { uri: "test://static-text", description: A text., file: ./note.txt }
  binary: { uri: "test://static-binary", description: An image., file: ./pixel.png }
  data: { uri: "test://template/{id}/data", description: Data by id., tool: echo_id }

prompts:
  test_simple_prompt: { description: No arguments., messages: [{ text: A simple prompt. }] }
  test_prompt_with_arguments:
    description: Two arguments.
    input: { arg1: string, arg2: string }
    messages: [{ text: "The arguments are {arg1} and {arg2}." }]
  test_prompt_with_embedded_resource:
    description: A resource.
    input: { resourceUri: string }
    messages: [{ resource: "test://static-text" }, { text: "Compare this with {resourceUri}." }]
  test_prompt_with_image: { description: An image., messages: [{ file: ./pixel.png }, { text: Describe it. }] }
  test_input_required_result_prompt: { description: Ask first., handler: ./ask-context.ts }

permissions:
  roles: { runner: {} }
  defaultRole: runner
  rateLimit: { calls: 10000, per: 1m }
