import type { Operand, Rule, RuleTest } from "../../runtime/definition/rule.js";
import { readOperand } from "../language/operand.js";
import type { DraftRule, DraftTest } from "../language/rule.js";
import { defined } from "./defined.js";

export function ruleModel(rule: DraftRule): Rule {
  const { on, tools, except, message } = rule.spec;
  return defined({
    name: rule.name,
    cells: on && rule.cells,
    tools,
    except,
    rows: rule.rows && testModel(rule.rows),
    arguments: rule.arguments && testModel(rule.arguments),
    message,
  });
}

function testModel(test: DraftTest): RuleTest {
  return test.map((entries) =>
    entries.map(({ key, operator, operands }) => ({
      key,
      operator,
      operands: operands.map(({ written }) => readOperand(written) as Operand),
    })),
  );
}
