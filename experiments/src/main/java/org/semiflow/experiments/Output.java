package org.semiflow.experiments;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The answers and values in what a tool printed: one JSON object, or the contest's lines. {@code
 * open} is what it says it left undecided.
 */
record Output(Map<String, String> answers, Map<String, String> fields, List<String> open) {
  private static final int MOST_FIELDS = 40;

  static Output of(String text) {
    Output output = new Output(new LinkedHashMap<>(), new LinkedHashMap<>(), new ArrayList<>());
    for (String line : text.lines().toList()) {
      String[] words = line.strip().split("\\s+", 4);
      if (words.length > 2
          && words[0].matches("FORMULA|STATE_SPACE")
          && !words[2].matches("CANNOT_COMPUTE|DO_NOT_COMPETE")) {
        output.answers.putIfAbsent(words[1], words[2]);
      }
    }
    try {
      output.read(Results.JSON.readTree(text));
      return output;
    } catch (JsonProcessingException notJson) {
      return output;
    }
  }

  private void read(JsonNode json) {
    for (JsonNode result : json.path("results")) {
      if (result.path("verdict").asText("unknown").equals("unknown")) {
        open.add(result.path("property").asText());
      } else {
        answers.put(
            result.path("property").asText(),
            result.path(result.has("value") ? "value" : "verdict").asText());
      }
    }
    if (!json.path("complete").asBoolean(true)) {
      open.add("states");
    } else if (json.has("complete")) {
      Stream.of("states", "edges")
          .filter(json::has)
          .forEach(count -> answers.put(count, json.get(count).asText()));
    }
    flatten("", json);
  }

  private void flatten(String prefix, JsonNode object) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (field.getValue().isObject() && field.getValue().size() <= 3) {
        flatten(prefix + field.getKey() + ".", field.getValue());
      } else if (field.getValue().isValueNode() && fields.size() < MOST_FIELDS) {
        fields.put(prefix + field.getKey(), field.getValue().asText());
      }
    }
  }
}
