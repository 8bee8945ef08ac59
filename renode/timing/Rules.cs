// A core's rules.csv, as the collector hands it over: separated by tabs, and without its prose.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Antmicro.Renode.Exceptions;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    // One row. Its core decides what columns it has besides `rule` and `evidence`.
    public sealed class Rule
    {
        public Rule(string[] columns, string[] row)
        {
            cells = columns.Zip(row).ToDictionary(cell => cell.First, cell => cell.Second);
            Name = this["rule"];
            Unverified = this["evidence"] == "unverified";
        }

        public readonly string Name;
        public readonly bool Unverified;

        public string this[string column] => cells[column];

        public int Number(string column) => int.Parse(cells[column]);

        private readonly Dictionary<string, string> cells;
    }

    public sealed class Rules
    {
        public Rules(string path)
        {
            var lines = File.ReadLines(path).Select(line => line.Split('\t')).ToArray();
            Rows = lines.Skip(1).Select(row => new Rule(lines[0], row)).ToArray();
        }

        public readonly Rule[] Rows;

        // "load-start" and "LoadStart" name the same row.
        public Rule this[string name] =>
            Array.Find(Rows, rule => Plain(rule.Name) == Plain(name)) ?? throw new RecoverableException($"the rules have no row for {name}");

        private static string Plain(string name) => name.Replace("-", "").ToLowerInvariant();
    }
}
