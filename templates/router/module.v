// A router, with only the turns that some route takes. Used for <{ members }>.
module <{ style.prefix }>_<{ name }> (
  input  wire clk_i,
  input  wire <{ style.reset }>
<%- if dice.is_some() %>,
  input  wire [31:0] seed_i
<%- endif %>
<%- for port in ports %>,
  <{ port }>
<%- endfor %>
);
<%- include "router/tables.v" %>
<%- if let Some(dice) = dice %>

  wire <{ dice }>;
  <{ style.prefix }>_dice thrower (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>), .seed_i(seed_i), .word_o(<{ dice.name }>)
  );
<%- endif %>
<% for wire in early %>
  wire <{ wire }>;
<%- endfor %>
<%- for input in self.inputs() %>
<{ input }>
<%- endfor %>
<%- if let Some(pool) = pool %>

<{ pool }>
<%- endif %>
<%- if let Some(buses) = buses %>

<{ buses }>
<%- endif %>
<%- for output in self.outputs() %><{ output }><% endfor %>
<%- if !unused.is_empty() %>

  // No route or arbiter depends on these.
  wire unused = &{<{ unused|join(", ") }>};
<%- endif %>

endmodule
