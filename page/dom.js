// Makes and finds elements. Strings only ever become text nodes, so a label cannot be markup.
/* exported byId, element, svgElement, definitions, button */
"use strict";

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {Element} T
 * @param {T} parent
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(parent, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) parent.setAttribute(name, String(value));
  parent.append(...children);
  return parent;
}

/** @param {string} tag @param {Attributes} attributes @param {...(Node | string)} children */
function element(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...(Node | string)} children */
function svgElement(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The items of a description list. @param {string[][]} pairs */
function definitions(pairs) {
  return pairs.map(([term, text]) =>
    element("div", {}, element("dt", {}, term), element("dd", {}, text)));
}

/** @param {Attributes} attributes @param {string} text @param {() => void} onClick */
function button(attributes, text, onClick) {
  const made = element("button", {type: "button", ...attributes}, text);
  made.addEventListener("click", onClick);
  return made;
}
