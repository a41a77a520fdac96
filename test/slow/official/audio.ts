const SILENCE = "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==";

export default () => [{ type: "audio", mimeType: "audio/wav", data: SILENCE }];
