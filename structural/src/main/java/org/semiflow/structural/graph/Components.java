package org.semiflow.structural.graph;

import java.util.function.Consumer;
import org.semiflow.net.Effort;

/** Strongly connected components of induced subgraphs (Gabow 2000), in linear time. */
public final class Components {
  private static final int OUTSIDE = 0;
  private static final int FRESH = -1;

  private final Digraph graph;
  private final Effort effort;

  /** For a vertex on the stack, its position counted from 1. */
  private final IntTable position = new IntTable();

  private final IntStack stack = new IntStack();
  private final IntStack roots = new IntStack();
  private final IntStack path = new IntStack();
  private final IntStack cursors = new IntStack();

  public Components(Digraph graph, Effort effort) {
    this.graph = graph;
    this.effort = effort;
  }

  /** The vertices from 0 up to, and not including, {@code count}. */
  public static int[] range(int count) {
    int[] vertices = new int[count];
    for (int i = 0; i < count; i++) {
      vertices[i] = i;
    }
    return vertices;
  }

  /** Reports each component among the vertices, after all those that it reaches. */
  public void forEach(int[] vertices, Consumer<int[]> action) {
    for (int vertex : vertices) {
      position.set(vertex, FRESH);
    }
    for (int vertex : vertices) {
      visit(vertex);
      while (!path.isEmpty()) {
        effort.spend(2);
        int edge = cursors.pop();
        if (edge < graph.endEdge(path.peek())) {
          cursors.push(edge + 1);
          visit(graph.target(edge));
        } else if (position.get(path.pop()) == roots.peek()) {
          int[] component = stack.from(roots.pop() - 1);
          stack.truncate(stack.size() - component.length);
          for (int member : component) {
            position.set(member, OUTSIDE);
          }
          action.accept(component);
        }
      }
    }
  }

  private void visit(int vertex) {
    int at = position.get(vertex);
    if (at == FRESH) {
      stack.push(vertex);
      position.set(vertex, stack.size());
      roots.push(stack.size());
      path.push(vertex);
      cursors.push(graph.firstEdge(vertex));
    } else if (at != OUTSIDE) {
      while (roots.peek() > at) {
        roots.pop();
      }
    }
  }
}
