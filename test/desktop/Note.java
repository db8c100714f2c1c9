import javax.swing.JFrame;
import javax.swing.JTextField;

/** A Swing field that puts what it holds in its window's title on Enter. */
public class Note {
  public static void main(String[] args) {
    JFrame frame = new JFrame("Swing note");
    JTextField field = new JTextField(30);
    field.addActionListener(event -> frame.setTitle(field.getText()));
    frame.add(field);
    frame.pack();
    frame.setVisible(true);
  }
}
