// Runs the tabs beside the board, which show one panel at a time.
import { isPointerClick } from "./dom.js";

const ARROW_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export function selectTab(controller, name) {
  controller.tab = name;
  for (const tab of controller.root.querySelectorAll("[role=tab]")) {
    const isSelected = tab.dataset.tab === name;
    tab.setAttribute("aria-selected", isSelected);
    tab.tabIndex = isSelected ? 0 : -1;
    document.getElementById(tab.getAttribute("aria-controls")).hidden = !isSelected;
  }
}

// The board opens on the tab that the user chose last time, or else on `defaultTab`.
export function setUpTabs(controller, defaultTab) {
  const tabs = [...controller.root.querySelectorAll("[role=tab]")];

  function switchTo(tab) {
    selectTab(controller, tab.dataset.tab);
    controller.store.saveSetting("tab", controller.tab);
    controller.refresh();
  }

  for (const [index, tab] of tabs.entries()) {
    tab.addEventListener("click", (event) => {
      switchTo(tab);
      if (isPointerClick(event)) controller.focus();
    });
    tab.addEventListener("keydown", (event) => {
      const step = ARROW_STEPS[event.key];
      if (!step) return;
      event.stopPropagation();
      const neighbour = tabs.at((index + step) % tabs.length);
      switchTo(neighbour);
      neighbour.focus();
    });
  }

  const savedTab = controller.store.loadSetting("tab");
  selectTab(controller, tabs.some((tab) => tab.dataset.tab === savedTab) ? savedTab : defaultTab);
}
