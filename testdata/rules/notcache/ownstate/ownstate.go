// Package ownstate keeps working state in plain maps, which it reads before it writes.
package ownstate

import "os"

type Source interface {
	Spent(account string) int
	Expand(text string) string
}

type budget struct{ spent int }

type journal struct {
	file  *os.File
	lines int
}

type Ledger struct {
	source    Source
	budgets   map[string]*budget
	journals  map[string]*journal
	variables map[string]string
}

func (l *Ledger) budgetOf(account string) *budget {
	b, ok := l.budgets[account]
	if !ok {
		b = &budget{spent: l.source.Spent(account)}
		l.budgets[account] = b
	}
	return b
}

func (l *Ledger) journalOf(account, dir string) *journal {
	if j, ok := l.journals[account]; ok {
		return j
	}
	file, _ := os.Create(dir + account)
	j := &journal{file: file}
	l.journals[account] = j
	return j
}

func (l *Ledger) Spend(account, dir string, cents int) {
	l.budgetOf(account).spent += cents
	l.journalOf(account, dir).lines++
}

func (l *Ledger) Define(name, alias, text string) string {
	value, ok := l.variables[alias]
	if !ok {
		value = l.source.Expand(text)
		l.variables[name] = value
	}
	return value
}
